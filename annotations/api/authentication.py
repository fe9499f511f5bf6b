from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from annotations import prepared
from annotations.models import Token, User
from annotations.models.keys import digest


@prepared.select
def _owner(digest: str) -> QuerySet[User]:
    return User.objects.filter(pk__in=Token.objects.filter(digest=digest).values("user"), is_active=True)


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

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
