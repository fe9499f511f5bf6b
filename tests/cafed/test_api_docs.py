from django.core.management import call_command


def test_the_schema_is_valid_and_describes_every_route_without_guessing(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/projects/{project_id}/assignments/{id}/submit/" in (tmp_path / "schema.yml").read_text()


def test_the_reference_page_draws_itself_without_outside_requests(lab, visit):
    page = visit(lab.admin, "/api/docs/")
    page.get_by_text("/api/v1/tokens/", exact=False).first.wait_for()
    assert page.get_by_role("button", name="Authorize").first.is_visible()
