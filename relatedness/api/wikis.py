"""What staff can do to a loaded wiki's files. Each is the REST form of a `wikirel wikis` command."""

from django.contrib.auth.models import User
from django.http import HttpRequest, StreamingHttpResponse
from ninja import Field, Router, Schema, Status
from ninja.errors import HttpError

from relatedness import jobs
from relatedness.api.common import Token, responses
from relatedness.api.jobs import JobStatus, get_job
from relatedness.core.errors import Refusal
from relatedness.core.storage import library, transfer
from relatedness.core.wiki import open_wiki
from relatedness.jobs import importing, repair, upgrade
from relatedness.jobs.sources import Source, exports_on_offer
from relatedness.models.jobs import Job
from relatedness.views.attachments import exported_wiki


class StaffToken(Token):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        if not (user := super().authenticate(request, token)).is_staff:
            raise HttpError(403, "Only staff may check, change or move a wiki.")
        return user


router = Router(tags=["wikis"], auth=StaffToken())


class Verified(Schema):
    damage: dict[str, list[str]] = Field(description="For each damaged component, its bad or missing files.")


class ImportQuery(Schema):
    path: str = Field(description="The name of a .wikirel file in the dumps folder.")
    name: str | None = Field(None, description="By default, the one that it had.", examples=[None])
    replace: bool = False


@router.post("/wikis/import", response=responses(JobStatus, 202))
def import_wiki(request: HttpRequest, query: ImportQuery) -> Status:
    """Start loading an exported wiki."""
    if not (path := exports_on_offer().get(query.path)):
        raise Refusal("The dumps folder has no such exported wiki.")
    name = query.name or transfer.described(path).name
    return _started(request, importing.draft(name, Source(path), query.replace, request.user.pk))


@router.post("/wikis/{name}/verify", response=responses(Verified))
def verify_wiki(request: HttpRequest, name: str) -> Verified:
    """Check every file against its checksum. A component that fails is refused from then on."""
    return Verified(damage=library.verify(library.manifest_of(name)))


@router.post("/wikis/{name}/repair", response=responses(JobStatus, 202))
def repair_wiki(request: HttpRequest, name: str) -> Status:
    """Start building the damaged files again."""
    return _started(request, repair.draft(name, request.user.pk))


@router.post("/wikis/{name}/upgrade", response=responses(JobStatus, 202))
def upgrade_wiki(request: HttpRequest, name: str) -> Status:
    """Start adding the components that need no dump."""
    return _started(request, upgrade.draft(name, request.user.pk))


@router.get("/wikis/{name}/export")
def export_wiki(request: HttpRequest, name: str) -> StreamingHttpResponse:
    """The whole wiki as one file."""
    return exported_wiki(name)


@router.get("/wikis/{name}/vectors")
def export_vectors(request: HttpRequest, name: str, articles: bool = False) -> StreamingHttpResponse:
    """The vectors of the wiki's words, or of its articles, in word2vec's text format."""
    return StreamingHttpResponse(open_wiki(name).word2vec(articles), content_type="text/plain; charset=utf-8")


def _started(request: HttpRequest, job: Job) -> Status:
    return Status(202, get_job(request, jobs.submit(job).pk))
