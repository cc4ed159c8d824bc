from comparisons.urls import context, results, setting_up, voting

app_name = "comparisons"
urlpatterns = [*voting.urlpatterns, *setting_up.urlpatterns, *results.urlpatterns, *context.urlpatterns]
