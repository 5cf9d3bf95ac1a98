from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    # The longest files go first, so that the two workers end together.
    longest = (
        "test_smoke.py",
        "test_claims.py",
        "test_workflow.py",
        "test_bench.py",
        "test_reach.py",
    )
    items.sort(key=lambda item: item.path.name not in longest)
