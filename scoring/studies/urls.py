from django.urls import path

from annotations.api.base import project_routes
from scoring.studies.api import coaching, feedback, studies
from scoring.studies.pages import following, setting_up, taking_part

project_pages = [
    path("start/", taking_part.start, name="start"),
    path("jobs/<int:pk>/onward/", taking_part.onward, name="onward"),
    path("studies/", setting_up.studies, name="studies"),
    path("studies/new/", setting_up.new_study, name="new-study"),
    path("studies/<int:pk>/", following.study, name="study"),
    path("studies/<int:pk>/participants.csv", following.participants_csv, name="participants-csv"),
    path("studies/<int:pk>/take-part/", taking_part.take_part, name="take-part"),
    path("coaching/new/", setting_up.new_coaching, name="new-coaching"),
    path("coaching/<int:pk>/", following.coaching, name="coaching"),
    path("coaching/<int:pk>/learn/", taking_part.learn, name="learn"),
]

routes = project_routes(
    feedback=feedback.Feedback,
    studies=studies.Studies,
    coachings=coaching.Coachings,
    requirements=coaching.Requirements,
)
