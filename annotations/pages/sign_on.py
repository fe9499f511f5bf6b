"""To the single sign-on provider, and back."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotations import membership, sign_on, throttling
from annotations.api.base import link
from annotations.errors import NotAllowed
from annotations.models import User

SESSION_KEY = "sign-on"


@login_not_required
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    if secret := request.POST.get("invitation"):
        with throttling.trying_secret(request):
            return leave(request, invitation=membership.find_invitation(secret).pk)
    then = request.POST.get("next", "")
    return leave(request, then=then if url_has_allowed_host_and_scheme(then, None) and then.startswith("/") else "")


def leave(request: HttpRequest, **purpose: int | str) -> HttpResponse:
    """By a page that moves on. Browsers hold every redirect after a form to the CSP, and providers chain several."""
    throttling.SIGN_ONS.count(throttling.address_of(request))
    address = sign_on.provider_address(request, link(request, "signed-on"))
    request.session[SESSION_KEY] = purpose
    response = render(request, "accounts/leaving.html", {"address": address, "provider": settings.OIDC_NAME})
    response["Refresh"] = f"0; url={address}"
    return response


@login_not_required
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    with throttling.trying_secret(request):
        claims = sign_on.claims_of(request)
    purpose = request.session.pop(SESSION_KEY, {})
    if isinstance(request.user, User) and purpose.get("connect") == request.user.pk:
        sign_on.connect(request.user, claims)
        return redirect(reverse("account", query={"done": "connected"}))
    if "invitation" not in purpose:
        login(request, sign_on.admit(claims, None))
        return redirect(purpose.get("then") or "home")
    if not (invitation := membership.open_invitations().filter(pk=purpose["invitation"]).first()):
        raise NotAllowed("This invitation has just ended. Ask for a new link.")
    throttling.JOINS.count(throttling.address_of(request))
    login(request, sign_on.admit(claims, invitation))
    return redirect("project", invitation.project_id)
