"""The two forms of an ingest: one chooses the dump, and the other starts it once its needs have been seen."""

from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.template.defaultfilters import filesizeformat

from relatedness import jobs
from relatedness.core import limits
from relatedness.core.ingest.download import PAGE_PATIENCE_SECONDS
from relatedness.core.storage import library
from relatedness.jobs import contact, ingest, sources
from relatedness.models.jobs import Job


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, upload) for upload in data or []]


class IngestForm(forms.Form):
    wiki = forms.CharField(
        label="Download a wiki",
        required=False,
        max_length=60,
        help_text="Its name on Wikimedia’s dump site, such as simplewiki, dewiki or enwikivoyage.",
    )
    contact = forms.CharField(
        label="Your contact",
        required=False,
        max_length=200,
        help_text="An e-mail or web address, which Wikimedia asks of everyone who downloads. "
        "It is remembered, and sent only to the dump site.",
    )
    upload = ManyFilesField(
        label="Or upload a dump",
        required=False,
        help_text="A pages-articles dump (.xml, .bz2 or .gz), or all of its parts, with its page_props and "
        f"siteinfo files if you have them; up to {filesizeformat(limits.DUMP_UPLOAD_BYTES)}.",
    )
    paths = forms.MultipleChoiceField(
        label="Or pick from the dumps folder", required=False, widget=forms.CheckboxSelectMultiple
    )
    name = forms.CharField(
        required=False,
        max_length=64,
        help_text="By default, the wiki’s name in the dump, such as simplewiki.",
    )
    links_only = forms.BooleanField(
        required=False, help_text="Quicker, but without the measures that read articles’ words."
    )

    no_encoder = forms.BooleanField(
        required=False,
        help_text="Leave out the pretrained encoder that an English wiki gets, and the measure hybrid.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["contact"].initial = contact.known()
        if contact.from_environment():
            del self.fields["contact"]
        self.available = sources.dumps_on_offer()
        paths: Any = self.fields["paths"]
        paths.choices = [(name, _label(name, files)) for name, files in self.available.items()]
        paths.help_text = f"{'The files in' if self.available else 'No dump is in'} {settings.DUMPS_FOLDER}."

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if sum(bool(data[way]) for way in ("wiki", "upload", "paths")) != 1:
            raise forms.ValidationError(
                "Give one source: a wiki’s name, an upload, or files from the folder."
            )
        if data["wiki"] and not (data.get("contact") or contact.known()):
            self.add_error("contact", "Fill this in to go on: Wikimedia wants to know whom to contact.")

    def plan(self, owner_id: int | None) -> Job:
        """A saved draft, which `StartForm` starts."""
        data = self.cleaned_data
        if data["wiki"]:
            if data.get("contact"):
                contact.remember(data["contact"])
            chosen = sources.from_mirror(data["wiki"], patience=PAGE_PATIENCE_SECONDS)
        else:
            picked = sources.files([path for name in data["paths"] for path in self.available[name]])
            chosen = picked or sources.keep_uploads(data["upload"])
        try:
            name, choices = (
                data["name"] or sources.name_for(chosen),
                {"encoder": None} if data["no_encoder"] else {},
            )
            job = ingest.draft(name, chosen, data["links_only"], owner_id, choices)
            ingest.Ingestion(job).check_files()
            job.save()
        except BaseException:
            sources.discard_uploads(chosen)
            raise
        return job


class StartForm(forms.Form):
    name = forms.CharField(
        max_length=64, help_text="A wiki of this name serves until the new build is ready."
    )
    replace = forms.BooleanField(
        required=False,
        label="Replace in any case",
        help_text="Without this, a wiki of that name is not replaced by another site’s dump, an older one, "
        "or one with far fewer articles.",
    )

    def start(self, planned: Job) -> Job:
        work, name = ingest.Ingestion(planned), library.spelling(self.cleaned_data["name"])
        if busy := ingest.busy_with(name):  # It would clear the uploads away when it ends.
            raise jobs.already_taken(busy.subject)
        options = work.links_only, planned.owner_id, work.choices, self.cleaned_data["replace"]
        job = ingest.draft(name, [sources.hand_over(source, name) for source in work.sources], *options)
        job.pk = planned.pk
        job.save()  # Should it be refused, the draft knows where its uploads are now.
        return jobs.submit(job)


def _label(name: str, files: list[Path]) -> str:
    size = filesizeformat(sum(path.stat().st_size for path in files))
    return f"All of {name} ({len(files)} files, {size})" if len(files) > 1 else f"{name} ({size})"
