from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from annotations.models import Token, User
from annotations.models.keys import digest


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        try:
            return Token.objects.select_related("user").get(digest=digest(key), user__is_active=True).user, None
        except Token.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.") from None


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
