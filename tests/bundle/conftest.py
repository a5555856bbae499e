from tests.assembled import bundle, compressed, sound_bundle, standin
from tests.local_hub.harness import hub, served_harness

__all__ = ["bundle", "compressed", "hub", "served_harness", "sound_bundle", "standin"]
