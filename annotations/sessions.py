"""Django's own sessions and users, found by prepared queries, since every request looks both up."""

from datetime import datetime

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from annotations import prepared
from annotations.models import User


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for session in _session(self.session_key or "", timezone.now()):
            return session
        self._session_key = None
        return None


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_active_user(user_id)), None)


@prepared.select
def _session(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@prepared.select
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)
