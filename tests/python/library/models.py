from django.db import models


class Book(models.Model):
    title = models.CharField(max_length=100)
    genre = models.CharField(max_length=10, choices=[("novel", "Novel"), ("poetry", "Poetry")])
    published = models.DateField()
    manuscript = models.FileField()

    def __str__(self):
        return self.title
