from django.db import models


class Post(models.Model):
    title = models.CharField(max_length=200)
    image = models.FileField(upload_to="public")
    original = models.FileField(upload_to="private", blank=True)

    def get_absolute_url(self):
        return f"/posts/{self.pk}/"


class Comment(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="comments")
    text = models.TextField()
