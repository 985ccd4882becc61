"""spaCy's and Flair's models as they are published."""

from inkveil.baselines.finders.finder import Finder, folder_size, versions, weights_size
from inkveil.detect.tagger.bio import label_of
from inkveil.detect.tagger.flair import FlairTagger, import_flair
from inkveil.detect.tagger.spacy import SpacyTagger, open_pipeline
from inkveil.errors import InputError


def spacy(pipeline: str) -> Finder:
    nlp = open_pipeline(pipeline)
    if not nlp.has_pipe("ner"):
        raise InputError(f"{pipeline}: has no entity recogniser")
    tagger = SpacyTagger(nlp)
    return Finder(tagger.entities_many, tagger.labels, folder_size(nlp.path), versions("spacy"))


def flair(name: str, threads: int) -> Finder:
    model = import_flair(threads, "cpu").models.SequenceTagger.load(name)
    labels = set(map(label_of, model.label_dictionary.get_items())) - {"O", "<unk>", "<START>", "<STOP>"}
    return Finder(FlairTagger(model).entities_many, labels, weights_size(model), versions("flair"))
