import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evalsite.core.errors import InputError
from evalsite.workspace import uploads
from evalsite.workspace.models import Upload
from evalsite.workspace.uploads.files import FOLDER_MARK
from tests.evalsite.core.reading.files import zipped

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _store(settings, tmp_path):
    settings.FILES_DIR = tmp_path


def file(name, content=b"a"):
    return SimpleUploadedFile(name.replace("/", FOLDER_MARK), content)


def receive(*sources):
    with uploads.receiving(sources) as [upload]:
        return upload


def test_a_dropped_folder_keeps_its_subfolders():
    upload = receive(file("all/ann/1.txt"), file("loose.txt"), file("all/bo/1.txt", b"b"))
    folder, loose = upload.paths
    assert (folder.name, loose.name, (folder / "bo/1.txt").read_bytes()) == ("all", "loose.txt", b"b")
    assert [each["name"] for each in upload.files] == ["all/ann/1.txt", "loose.txt", "all/bo/1.txt"]


@pytest.mark.parametrize("names", [["../a"], ["/a"], ["a/../../b"], ["a/b", "a/b"], ["a/b", "a/b/c"]])
def test_a_path_that_leaves_its_folder_or_clashes_is_refused_and_nothing_is_kept(tmp_path, names):
    with pytest.raises(InputError, match="Rename"):
        receive(*map(file, names))
    assert not Upload.objects.exists()
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_an_added_file_takes_the_place_of_one_with_its_name():
    old = receive(file("a.txt"), file("b.txt"))
    new = receive(*uploads.with_added(old, [file("a.txt", b"mended"), file("c.txt")]))
    assert {path.name: path.read_bytes() for path in new.paths} == {
        "b.txt": b"a",
        "a.txt": b"mended",
        "c.txt": b"a",
    }


def test_temporary_files_are_not_kept():
    with uploads.temporary([file("votes.csv")]) as [path]:
        assert (path.name, path.read_bytes()) == ("votes.csv", b"a")
    assert not path.exists()


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.csv": data})], ids=["gzip", "zip"])
def test_a_file_is_quick_by_what_it_unpacks_to_whatever_its_name(pack):
    assert uploads.is_quick(receive(file("a.csv", pack(b"a\n" * 1000))))
    assert not uploads.is_quick(receive(file("a.csv", pack(b"a\n" * uploads.QUICK_BYTES))))
