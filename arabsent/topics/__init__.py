"""What texts are about: clusters, their keywords, and RAKE phrases."""

from arabsent.topics.model import TopicModel
from arabsent.topics.rake import Rake

__all__ = ["Rake", "TopicModel"]
