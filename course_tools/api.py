"""The documented names that `course_lib` hands on."""

from course_tools.publishing.budget import Budget as Budget
from course_tools.publishing.codebook import Bands as Bands
from course_tools.publishing.contributions import row_fates as row_fates
from course_tools.publishing.heatmap import release_heatmap as release_heatmap
from course_tools.publishing.heatmap import release_once as release_once
from course_tools.publishing.loading import load_release as load_release
from course_tools.publishing.means import Mean as Mean
from course_tools.publishing.plan import Plan as Plan
from course_tools.publishing.report import internal_report as internal_report
from course_tools.publishing.survey_plan import SurveyPlan as SurveyPlan
from course_tools.publishing.synthetic import synthesise as synthesise
from course_tools.publishing.tables import release_tables as release_tables
from course_tools.reading.tables import read_table as read_table
