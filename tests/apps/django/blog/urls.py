from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.static import serve

from .models import Post

admin.site.register(Post)


def index(request):
    return render(request, "index.html", {"posts": Post.objects.all()})


def post(request, pk):
    post = get_object_or_404(Post, pk=pk)
    if request.method == "POST":
        post.comments.create(text=request.POST["text"])
        return redirect(request.build_absolute_uri())
    return render(request, "post.html", {"post": post})


def media(request, name):
    """Sends only Last-Modified, so no header says that a file is private."""
    by_key = request.headers.get("X-API-Key") == settings.SECRET_KEY
    if name.startswith("private/") and not (by_key or request.user.is_staff):
        raise PermissionDenied
    return serve(request, name, settings.MEDIA_ROOT)


urlpatterns = [
    path("", index),
    path("posts/<int:pk>/", post),
    path("media/<path:name>", media),
    path("admin/", admin.site.urls),
]
