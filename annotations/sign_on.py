"""Single sign-on by OpenID Connect. A person is the provider's `sub`; their name and address prove nothing."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest

from annotations import membership
from annotations.errors import Conflict, NotAllowed, Unavailable
from annotations.models import Identity, Invitation, User

Claims = Mapping[str, Any]
TIMEOUT_SECONDS = 10


def provider_address(request: HttpRequest, come_back_to: str) -> str:
    with _provider() as provider:
        return provider.authorize_redirect(request, come_back_to).url


def claims_of(request: HttpRequest) -> Claims:
    """Of the ID token, whose signature, issuer, audience, expiry and nonce the library has checked."""
    with _provider() as provider:
        claims = provider.authorize_access_token(request).get("userinfo")
    if not claims:
        raise NotAllowed("The sign-in service did not say who you are.")
    return claims


def connect(user: User, claims: Claims) -> None:
    identity, _ = Identity.objects.get_or_create(**_key(claims), defaults={"user": user})
    if identity.user != user:
        raise Conflict("That sign-in belongs to another account here.")


@transaction.atomic
def admit(claims: Claims, invitation: Invitation | None) -> User:
    """Only an invitation makes a new account."""
    if identity := Identity.objects.filter(**_key(claims), user__is_active=True).first():
        user = identity.user
    elif invitation:
        user = User.objects.create_user(_free_name(claims))
        connect(user, claims)
    else:
        raise NotAllowed(
            "No account here belongs to that sign-in. Open your invitation link or, if you have an account, "
            "sign in with its password and connect the two on your account page."
        )
    if invitation:
        membership.join(user, invitation)
    return user


def _key(claims: Claims) -> dict[str, str]:
    return {"issuer": settings.OIDC_ISSUER, "subject": claims["sub"]}


def _free_name(claims: Claims) -> str:
    wish = User.normalize_username(str(claims.get("preferred_username") or claims.get("name") or ""))
    stem = re.sub(r"[^\w.@+-]+", "-", wish).strip("-")[:140] or "member"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


@contextmanager
def _provider() -> Iterator[Any]:
    if not settings.OIDC_ISSUER:
        raise Http404("This site has no single sign-on.")
    # Most sites never need these, and they are slow to import.
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        yield _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    except (AuthlibBaseError, JoseError) as error:
        logging.getLogger(__name__).warning("Single sign-on was refused: %r", error)
        raise NotAllowed("That sign-in was cancelled, has expired or was refused. Please start again.") from error
    except RequestException as error:
        logging.getLogger(__name__).error("The OpenID provider did not answer: %r", error)
        raise Unavailable("The sign-in service cannot be reached. Please try again later.") from error


@cache
def _client(issuer: str, client_id: str, client_secret: str) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile", "code_challenge_method": "S256", "default_timeout": TIMEOUT_SECONDS},
    )
