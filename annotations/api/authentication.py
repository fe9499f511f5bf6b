from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from annotations import prepared, throttling
from annotations.models import Token, User
from annotations.models.keys import digest


@prepared.select
def _owner(digest: str) -> QuerySet[User]:
    return User.objects.filter(pk__in=Token.objects.filter(digest=digest).values("user"), is_active=True)


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        try:
            return super().authenticate(request)
        except exceptions.AuthenticationFailed:
            throttling.BAD_SECRETS.count(throttling.address_of(request))
            raise

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (users := _owner(digest(key))):
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
        return users[0], None


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
