from tests.local_hub.harness import hub, served_harness

__all__ = ["hub", "served_harness"]
