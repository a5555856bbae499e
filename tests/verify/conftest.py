from tests.assembled import bundle, compressed, sound_bundle, standin
from tests.hub.local.harness import hub, served_harness

__all__ = ["bundle", "compressed", "hub", "served_harness", "sound_bundle", "standin"]
