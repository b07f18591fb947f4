"""The documented names that `course_lib` hands on."""

from course_tools.publishing.ledger.budget import Budget as Budget
from course_tools.publishing.loading import load_release as load_release
from course_tools.publishing.loading import relabel as relabel
from course_tools.publishing.maps import release_heatmap as release_heatmap
from course_tools.publishing.maps import release_once as release_once
from course_tools.publishing.maps import row_fates as row_fates
from course_tools.publishing.maps.report import internal_report as internal_report
from course_tools.publishing.plans.map_plan import Plan as Plan
from course_tools.publishing.plans.survey_plan import SurveyPlan as SurveyPlan
from course_tools.publishing.surveys.means import Mean as Mean
from course_tools.publishing.surveys.questions import TickBoxes as TickBoxes
from course_tools.publishing.surveys.ranges import Bands as Bands
from course_tools.publishing.surveys.ranges import Dates as Dates
from course_tools.publishing.synthetic import synthesise as synthesise
from course_tools.publishing.tables import release_tables as release_tables
from course_tools.reading.tables import read_table as read_table
