from crowdtruth.models.ingests import Ingest
from crowdtruth.models.platforms import Participant, Recruitment
from crowdtruth.models.workflows import Workflow

__all__ = ["Ingest", "Participant", "Recruitment", "Workflow"]
