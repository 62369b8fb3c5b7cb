from io import StringIO

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command
from django.urls import reverse

from ontology.admin.urls import urlpatterns
from tests.ontology.admin.expert import ROOT, page_of

URLS = [
    ROOT + str(one.pattern).replace("<int:pk>", "1").replace("<slug:suffix>", "csv") for one in urlpatterns
]


def test_the_first_run_makes_a_group_that_has_the_workbench_and_nothing_else(db):
    names = Group.objects.get(name="Experts").permissions.values_list("codename", flat=True)

    assert sorted(names) == ["change_ontology", "view_ontology"]


def test_an_expert_sees_no_other_part_of_the_admin(ana):
    index = ana.get("/admin/")

    assert index.context["app_list"] == []
    assert f'href="{ROOT}concepts/"' in index.text
    for model in admin.site._registry:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert ana.get(url).status_code == 403


def test_every_page_refuses_visitors_and_other_staff(db, client):
    assert {send(url).url.partition("?")[0] for url in URLS for send in (client.get, client.post)} == {
        "/admin/login/"
    }

    client.force_login(User.objects.create(username="clerk", is_staff=True))

    assert {send(url).status_code for url in URLS for send in (client.get, client.post)} == {403}


def test_a_reader_may_look_but_not_change(ana, client):
    reader = User.objects.create(username="reader", is_staff=True)
    reader.user_permissions.add(Permission.objects.get(codename="view_ontology"))
    client.force_login(reader)

    assert 'name="do" value="retire"' not in client.get(page_of("Soup")).text
    assert "Upload-Limit" not in client.head(f"{ROOT}files/")
    assert [url for url in URLS if client.post(url).status_code != 403] == [f"{ROOT}try/"]


def test_the_command_makes_a_login_that_works(db, client):
    output = StringIO()
    call_command("add_expert", "ana", stdout=output)
    call_command("add_expert", "ana", stdout=StringIO())

    assert client.login(username="ana", password=output.getvalue().split()[-1])
    assert client.get(ROOT).status_code == 200
    with pytest.raises(CommandError, match="valid username"):
        call_command("add_expert", "a na")
