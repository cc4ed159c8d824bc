from comparisons.services import context, preparing, preparing_jobs
from evalsite.workspace import jobs
from evalsite.workspace.models import Job

jobs.handler(preparing.READ_TASK)(preparing_jobs.run_read)
jobs.handler(preparing.PAGES_TASK)(preparing_jobs.run_pages)


@jobs.handler(context.TASK)
def search_corpus(job: Job) -> None:
    from comparisons.services import context_search

    context_search.run(job)
