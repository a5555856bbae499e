from tests.hub.local.harness import hub, served_harness

__all__ = ["hub", "served_harness"]
