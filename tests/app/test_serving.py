import stat

import psutil

from tests.harness import Api, Served, crossbook, eventually
from tests.samples import sample


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_data_and_key_survive_a_stop_and_a_kill_and_no_process_is_left(tmp_path):
    tmp_path.chmod(0o700)
    settings = {"model": "none", "admin_key": ""}
    with Served(tmp_path, **settings) as first:
        key_file = first.data_dir / "admin.key"
        key = key_file.read_text().strip()
        api = Api(first.url, key)
        collection = api.new_collection()
        api.add_books(collection, en=sample("en"), de=sample("de"))
        links = api.all_links(collection)
        children = psutil.Process(first.popen.pid).children(recursive=True)
        second = crossbook("serve", "--port", 0, "--data-dir", first.data_dir)
        assert second.returncode == 1
        assert "Another Crossbook is running" in second.stderr
        assert all(child.uids().real != 0 for child in children if not is_gone(child) and child.name() == "postgres")
    assert first.popen.returncode == 0
    assert eventually(lambda: all(map(is_gone, children)))
    assert key not in first.log
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700

    with Served(tmp_path, **settings) as killed:
        assert Api(killed.url, key).all_links(collection) == links
        children = psutil.Process(killed.popen.pid).children(recursive=True)
        killed.popen.kill()
    with Served(tmp_path, **settings) as last:
        assert Api(last.url, key).all_links(collection) == links
        assert eventually(lambda: all(map(is_gone, children)))


def test_a_model_that_cannot_be_loaded_stops_the_service_and_names_the_ways_out(tmp_path):
    result = crossbook("serve", "--port", 0, "--data-dir", tmp_path, model=tmp_path / "no such model")

    assert result.returncode == 1
    assert "CROSSBOOK_MODEL=none" in result.stderr
    assert not (tmp_path / "postgres" / "postmaster.pid").exists()


def test_a_port_in_use_is_named(served, tmp_path):
    result = crossbook("serve", "--port", served.url.rpartition(":")[2], "--data-dir", tmp_path)

    assert result.returncode == 1
    assert "--port" in result.stderr


def test_a_wrong_setting_is_named(tmp_path):
    result = crossbook("api", "--data-dir", tmp_path, origins="*")

    assert result.returncode == 1
    assert "CROSSBOOK_ORIGINS" in result.stderr


def test_the_api_docs_load_nothing_from_elsewhere(public):
    page = public.get("/docs").text

    assert "http" not in page.replace("http-equiv", "")
    assert public.get("/docs/assets/swagger-ui-bundle.js").status_code == 200


def test_metrics_have_latency_queue_depth_and_job_durations(api):
    api.links("demo-en", "5.1", "de")
    metrics = api.get("/metrics").text

    assert 'route="/v1/books/{book}/sections/{section}/links"' in metrics
    assert "crossbook_queue_depth " in metrics
    assert 'crossbook_job_seconds_count{kind="book",status="succeeded"}' in metrics
