name: otolith
version: 0.1.0
description: Long-term memory that is shared with your other agents, for the owner's turns alone
