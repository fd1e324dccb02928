import subprocess
import sys
from pathlib import Path

from tests.harness import ADMIN_KEY, Served

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_no_server_error_and_no_departure_from_the_document(tmp_path):
    """Deletions go last: the documented examples name the demo, which the other requests should find."""
    with Served(tmp_path, "--demo", model="none", log_level="warning") as served:
        served.wait_for("The demo is ready")
        for selection in ("--exclude-method", "--include-method"):
            command = [
                *(Path(sys.executable).with_name("schemathesis"), "run", f"{served.url}/openapi.json"),
                *("--header", f"Authorization: Bearer {ADMIN_KEY}", "--checks", CHECKS, selection, "DELETE"),
                *("--phases", "examples,coverage,fuzzing", "--max-examples", "15", "--seed", "1"),
                *("--suppress-health-check", "all", "--request-timeout", "120", "--warnings", "off"),
            ]
            run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
            assert run.returncode == 0, run.stdout[-8000:] + run.stderr + served.log[-4000:]
