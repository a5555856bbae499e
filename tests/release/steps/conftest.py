from tests.assembled import compressed, sound_bundle, standin
from tests.local_hub.harness import hub, served_harness

__all__ = ["compressed", "hub", "served_harness", "sound_bundle", "standin"]
