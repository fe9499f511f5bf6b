"""The ways in: by password, by invitation, by a one-time link, and after forgetting the password."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from annotations import membership, recovery, throttling
from annotations.api.base import site_address
from annotations.errors import Conflict, NotAllowed
from annotations.models import SignInLink, User
from annotations.pages.account_forms import ForgottenForm, NewPasswordForm, NewUserForm, SignInForm


class SignIn(views.LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, provider=settings.OIDC_NAME)


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    with throttling.trying_secret(request):
        invitation = membership.find_invitation(secret)
    signed_in = request.user if isinstance(request.user, User) else None
    form = NewUserForm(request)
    if request.method == "POST" and (signed_in or form.is_valid()):
        throttling.JOINS.count(throttling.address_of(request))
        if not signed_in:
            form.save(commit=False)  # Hashing is slow, so it happens before the transaction.
        user = signed_in or form.instance
        try:
            with transaction.atomic():
                if not signed_in:
                    user.save()
                membership.join(user, invitation)
        except IntegrityError as error:
            raise Conflict("That username has just been taken. If you pressed twice, it is yours: sign in.") from error
        login(request, user)
        return redirect("project", invitation.project_id)
    context = {"invitation": invitation, "secret": secret, "form": form, "provider": settings.OIDC_NAME}
    return render(request, "accounts/join.html", context)


@login_not_required
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    """A one-time link from the server's console."""
    with throttling.trying_secret(request):
        link = membership.find_link(secret)
    if link.user is None:
        return _create_first_admin(request, link)
    membership.spend(link)
    login(request, link.user)
    return redirect("home")


def _create_first_admin(request: HttpRequest, link: SignInLink) -> HttpResponse:
    form = NewUserForm(request)
    if not form.is_valid():
        return render(request, "accounts/first_admin.html", {"form": form})
    user = form.save(commit=False)
    user.is_superuser = True
    with transaction.atomic():
        membership.spend(link)
        if User.objects.filter(is_superuser=True).exists():
            raise NotAllowed("This site has its first admin already. Ask them for an invitation.")
        user.save()
    login(request, user)
    return redirect("new-project")


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    """The reply is the same whether or not an account has the address."""
    form = ForgottenForm(request.POST if request.method == "POST" and settings.SENDS_MAIL else None)
    if form.is_valid():
        throttling.MAILS_BY_ADDRESS.count(throttling.address_of(request))
        throttling.MAILS.count(form.cleaned_data["email"].casefold())
        recovery.mail_resets(form.cleaned_data["email"], site_address(request))
    return render(request, "accounts/forgotten.html", {"form": form, "sends_mail": settings.SENDS_MAIL})


class Reset(views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        with throttling.trying_secret(self.request):
            if not self.validlink:
                raise NotAllowed("This link has expired or been used. Each works once, within a day.")
        return super().get_context_data(**context)
