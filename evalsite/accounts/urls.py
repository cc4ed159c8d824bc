from django.contrib.auth.views import LogoutView
from django.urls import path

from evalsite.accounts import people, views

app_name = "accounts"
urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="login"),
    path("sign-in/sso/", views.to_provider, name="to-provider"),
    path("sign-in/sso/callback/", views.from_provider, name="from-provider"),
    path("sign-in/waiting/", views.waiting, name="waiting"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("set-up/<token>/", views.set_up, name="set-up"),
    path("welcome/<token>/", views.welcome, name="welcome"),
    path("demo/<token>/", views.demo, name="demo"),
    path("password/", views.password, name="password"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/link/", people.link, name="link"),
    path("people/newcomers/<int:pk>/", people.newcomer, name="newcomer"),
]
