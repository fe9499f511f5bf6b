from crowdtruth.platforms import link, members, prolific, webhook
from crowdtruth.platforms.base import Platform

PLATFORMS: dict[str, Platform] = {"members": members, "link": link, "prolific": prolific, "webhook": webhook}
