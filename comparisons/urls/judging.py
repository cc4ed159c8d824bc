from django.urls import path

from comparisons.views import judging

urlpatterns = [path("comparisons/<int:pk>/models/", judging.models, name="models")]
