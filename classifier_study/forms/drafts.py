"""The forms that upload a study's files and name it."""

from django import forms

from evalsite.workspace.forms import FilesField


class UploadForm(forms.Form):
    name = forms.CharField(max_length=200, required=False, help_text="Optional.")
    documents = FilesField(
        required=False,
        help_text="A table or JSON Lines of ids and texts, TREC SGML, or .txt files named by id, zipped or "
        "not. Leave this empty if the judgments' files hold the texts too.",
    )
    judgments = FilesField(
        help_text="A table of topic, document, assessor and label; a column for each assessor; a TREC qrels "
        "file for each assessor; or an export from doccano, Label Studio, Prodigy, MTurk or Rayyan."
    )


class FilesForm(forms.Form):
    """More files for one of a draft's uploads, or others in their place."""

    chosen = FilesField(label="Files", error_messages={"required": "Choose at least one file."})


class NameForm(forms.Form):
    name = forms.CharField(max_length=200)
