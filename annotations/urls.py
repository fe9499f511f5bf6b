from django.contrib.auth import views as auth
from django.urls import path
from rest_framework.routers import SimpleRouter

from annotations.api import jobs, media, people, projects, units, uploads, work
from annotations.api.base import project_routes
from annotations.pages import accounts, data, labelling, own_account, setup, sign_on

site_pages = [
    path("", labelling.home, name="home"),
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("join/<str:secret>/", accounts.join, name="join"),
    path("enter/<str:secret>/", accounts.enter, name="enter"),
    path("reset/", accounts.forgotten, name="forgotten"),
    path("reset/<str:uidb64>/<str:token>/", accounts.Reset.as_view(), name="reset"),
    path("sso/", sign_on.start, name="sign-on"),
    path("sso/callback/", sign_on.callback, name="signed-on"),
    path("account/", own_account.account, name="account"),
    path("account/address/<str:signed>/", own_account.confirm_address, name="confirm-address"),
    path("quick-start/", labelling.quick_start, name="quick-start"),
    path("projects/new/", setup.new_project, name="new-project"),
]

project_pages = [
    path("jobs/<int:pk>/work/", labelling.work, name="work"),
    path("jobs/new/", setup.new_job, name="new-job"),
    path("data/", data.data, name="data"),
    path("uploads/<uuid:pk>/", data.upload, name="upload"),
    path("channels/<int:pk>/", data.channel, name="channel"),
    path("invitations/", setup.invitations, name="invitations"),
    path("settings/", setup.project_settings, name="settings"),
    path("tasks/", setup.tasks, name="tasks"),
]

router = SimpleRouter(use_regex_path=False)
router.register("projects", projects.Projects, "projects")
router.register("tokens", projects.Tokens, "tokens")
router.register("reset-links", projects.ResetLinks, "reset-links")
routes = [
    *project_routes(
        assignments=work.Assignments,
        jobs=jobs.Jobs,
        benchmarks=jobs.Benchmarks,
        uploads=uploads.Uploads,
        channels=units.Channels,
        units=units.Units,
        media=media.Media,
        judgments=units.Judgments,
        workers=people.Workers,
        invitations=people.Invitations,
        decisions=people.Decisions,
        tasks=projects.Tasks,
    ),
    *router.urls,
]
