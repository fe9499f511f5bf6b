from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm, PasswordChangeForm, SetPasswordForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotations import membership
from annotations.api.projects import TokenSerializer
from annotations.errors import NotAllowed
from annotations.models import SignInLink, User


class NewUserForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _ only. An email address will do."}

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].help_text = ""


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = membership.find_invitation(secret)
    signed_in = request.user if isinstance(request.user, User) else None
    form = NewUserForm(request)
    if request.method == "POST" and (signed_in or form.is_valid()):
        if not signed_in:
            form.save(commit=False)  # Hashing is slow, so it happens before the transaction.
        user = signed_in or form.instance
        with transaction.atomic():
            if not signed_in:
                user.save()
            membership.join(user, invitation)
        login(request, user)
        return redirect("project", invitation.project_id)
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


@login_not_required
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    """A one-time link from the server's console."""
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


def account(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, request.POST if request.method == "POST" else None, label_suffix="")
    form.fields["new_password1"].help_text = form.fields["new_password2"].help_text = ""
    for field in form.fields.values():
        field.widget.attrs.pop("autofocus", None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        return redirect(reverse("account", query={"changed": 1}))
    context = {"form": form, "tokens": user.tokens.order_by("pk"), "new_token": TokenSerializer()}
    return render(request, "accounts/account.html", context)
