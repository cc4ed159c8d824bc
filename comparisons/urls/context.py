from django.urls import path

from comparisons.views import context

urlpatterns = [path("comparisons/<int:pk>/context/", context.choose, name="context")]
