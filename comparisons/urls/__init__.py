from comparisons.urls import context, judging, results, setting_up, voting

app_name = "comparisons"
urlpatterns = [
    route for part in (voting, setting_up, results, context, judging) for route in part.urlpatterns
]
