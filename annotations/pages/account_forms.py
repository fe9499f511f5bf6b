from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.http import HttpRequest

from annotations.errors import BadInput
from annotations.membership import check_password
from annotations.models import User
from annotations.throttling import trying_password

PASSWORD_RULE = "At least 8 characters, and not a common one."


class SignInForm(auth.AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        if self.errors:
            return self.cleaned_data
        name = self.cleaned_data["username"]
        # The database says which spellings are one account.
        account = User.objects.filter(username__iexact=name).values_list("username", flat=True).first() or name
        with trying_password(self.request, account.casefold(), forms.ValidationError):
            return super().clean()


class NewUserForm(auth.BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _ only. An email address will do."}

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.fields["password1"].help_text = PASSWORD_RULE
        self.fields["password2"].help_text = ""


class NewPasswordForm(auth.SetPasswordForm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["new_password1"].help_text = PASSWORD_RULE
        self.fields["new_password2"].help_text = ""


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="Email address", max_length=254)


class AccountForm(forms.Form):
    """One of the account page's forms. It asks for the password, so that an open browser is not enough."""

    def __init__(self, request: HttpRequest, name: str, *arguments: Any) -> None:
        assert isinstance(request.user, User)
        self.request, self.owner, self.name = request, request.user, name
        sent = request.POST if request.POST.get("form") == name else None
        super().__init__(*arguments, data=sent, auto_id=f"{name}-%s")  # type: ignore[misc]
        if self.owner.has_usable_password():
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(label="Current password", strip=False, widget=widget)

    def clean_password(self) -> None:
        try:
            check_password(self.request, self.owner, self.cleaned_data["password"])
        except BadInput as error:
            raise forms.ValidationError(str(error)) from error


class ChangePasswordForm(AccountForm, NewPasswordForm):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, "password", request.user)
        self.order_fields(["password"])


class AddressForm(AccountForm):
    email = forms.EmailField(label="Email address", max_length=254, required=False, help_text="Empty removes it.")
