from crowdtruth.models.ingests import Ingest
from crowdtruth.models.platforms import ErasedId, Participant, Recruitment
from crowdtruth.models.workflows import Workflow

__all__ = ["ErasedId", "Ingest", "Participant", "Recruitment", "Workflow"]
