"""Limits on signing in, joining and guessing. They are counted in the database, which every server shares.

A whole classroom may share one address, so limits by address alone are wide, and the tight ones name an account.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from limits import parse
from limits.storage import Storage
from limits.strategies import FixedWindowRateLimiter
from rest_framework.throttling import BaseThrottle

from annotations.errors import Refusal, TooMany
from annotations.models import Tally


class Tallies(Storage):
    """The library's storage, on our table."""

    base_exceptions = DatabaseError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = timezone.now()
        Tally.objects.filter(expires__lte=now).delete()
        with transaction.atomic():
            fresh = {"count": 0, "expires": now + timedelta(seconds=expiry)}
            tally, _ = Tally.objects.select_for_update().get_or_create(key=_hashed(key), defaults=fresh)
            tally.count += amount
            tally.save(update_fields=["count"])
        return tally.count

    def get(self, key: str) -> int:
        return _live(key).values_list("count", flat=True).first() or 0

    def get_expiry(self, key: str) -> float:
        return (_live(key).values_list("expires", flat=True).first() or timezone.now()).timestamp()

    def clear(self, key: str) -> None:
        _live(key).delete()

    def reset(self) -> int:
        return Tally.objects.all().delete()[0]

    def check(self) -> bool:
        return True


def _hashed(key: str) -> str:
    return salted_hmac(__name__, key, algorithm="sha256").hexdigest()


def _live(key: str) -> QuerySet[Tally]:
    return Tally.objects.filter(key=_hashed(key), expires__gt=timezone.now())


_limiter = FixedWindowRateLimiter(Tallies())


class Limit:
    def __init__(self, rate: str, what: str) -> None:
        self.rate, self.what = parse(rate), what

    def check(self, *who: str) -> None:
        if not _limiter.test(self.rate, self.what, *who):
            raise self._refusal(*who)

    def count(self, *who: str) -> None:
        self.check(*who)  # A flood then only reads.
        if not _limiter.hit(self.rate, self.what, *who):
            raise self._refusal(*who)

    def clear(self, *who: str) -> None:
        _limiter.clear(self.rate, self.what, *who)

    def _refusal(self, *who: str) -> TooMany:
        seconds = max(1, math.ceil(_limiter.get_window_stats(self.rate, self.what, *who).reset_time - time.time()))
        return TooMany(f"There have been too many {self.what}. Try again in {math.ceil(seconds / 60)} min.", seconds)


PASSWORDS = Limit("10 per 15 minutes", "wrong passwords")
PASSWORDS_BY_ACCOUNT = Limit("100 per hour", "wrong passwords for this account")
PASSWORDS_BY_ADDRESS = Limit("2000 per 15 minutes", "wrong passwords from your network")
JOINS = Limit(f"{settings.JOINS_PER_HOUR} per hour", "newcomers from your network")
MAILS = Limit("3 per hour", "mails asked for")
MAILS_BY_ADDRESS = Limit("1000 per hour", "mails asked for from your network")
SIGN_ONS = Limit("3000 per 15 minutes", "sign-ins from your network")
BAD_SECRETS = Limit("100 per 15 minutes", "wrong or expired links and tokens from your network")


def address_of(request: HttpRequest) -> str:
    """As our own proxies saw it. Whoever has one IPv6 address has its whole /64."""
    try:
        address = ip_address(BaseThrottle().get_ident(request) or "")  # type: ignore[arg-type]
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


@contextmanager
def trying_password(request: HttpRequest, account: str, wrong: type[Exception]) -> Iterator[None]:
    """Around a check that raises `wrong`. It is counted beforehand, so that guesses sent together gain nothing."""
    address = address_of(request)
    PASSWORDS_BY_ADDRESS.check(address)
    PASSWORDS_BY_ACCOUNT.check(account)
    PASSWORDS.count(address, account)
    try:
        yield
    except wrong:
        PASSWORDS_BY_ADDRESS.count(address)
        PASSWORDS_BY_ACCOUNT.count(account)
        raise
    PASSWORDS.clear(address, account)


@contextmanager
def trying_secret(request: HttpRequest) -> Iterator[None]:
    """Around the look-up of a link. A right one costs nothing, and passes whatever the neighbours did."""
    try:
        yield
    except Refusal, Http404:
        BAD_SECRETS.count(address_of(request))
        raise
