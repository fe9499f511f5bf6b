"""The account page."""

from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotations import recovery, throttling
from annotations.api.base import site_address
from annotations.api.projects import ResetLinkSerializer, TokenSerializer
from annotations.errors import Unavailable
from annotations.models import User
from annotations.pages import sign_on
from annotations.pages.account_forms import AccountForm, AddressForm, ChangePasswordForm

DONE = {
    "password": "Your password has been changed.",
    "mailed": "We have sent a link to that address. Open it within a day to confirm it.",
    "address": "Your address has been saved.",
    "no-address": "Your address has been removed.",
    "connected": "Your account is connected.",
    "disconnected": "Your account is disconnected.",
}


def account(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    password, connection = ChangePasswordForm(request), AccountForm(request, "connection")
    address = AddressForm(request, "address") if settings.SENDS_MAIL else None
    connected = user.identities.filter(issuer=settings.OIDC_ISSUER)
    if password.is_valid():
        update_session_auth_hash(request, password.save())
        return _done("password")
    if address and address.is_valid():
        return _change_address(request, user, address.cleaned_data["email"])
    if connection.is_valid() and not connected:
        return sign_on.leave(request, connect=user.pk)
    if connection.is_valid() and user.has_usable_password():
        connected.delete()
        return _done("disconnected")
    context = {
        "done": request.method == "GET" and DONE.get(request.GET.get("done", "")),
        "password": password,
        "address": address,
        "provider": settings.OIDC_NAME,
        "connection": connection,
        "connected": bool(connected),
        "tokens": user.tokens.order_by("pk"),
        "new_token": TokenSerializer(),
        "reset_link": ResetLinkSerializer(),
    }
    return render(request, "accounts/account.html", context)


def confirm_address(request: HttpRequest, signed: str) -> HttpResponse:
    """It needs the account's own session, which a mail scanner lacks."""
    assert isinstance(request.user, User)
    with throttling.trying_secret(request):
        recovery.confirm(request.user, signed)
    return _done("address")


def _change_address(request: HttpRequest, user: User, address: str) -> HttpResponse:
    if not address:
        User.objects.filter(pk=user.pk).update(email="")
        return _done("no-address")
    throttling.MAILS.count(str(user.pk))
    if not recovery.ask_to_confirm(user, address, site_address(request)):
        raise Unavailable("The mail could not be sent. Check the address, or tell whoever runs this site.")
    return _done("mailed")


def _done(what: str) -> HttpResponse:
    return redirect(reverse("account", query={"done": what}))
