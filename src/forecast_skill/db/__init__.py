"""The connection, the policy, and reading what SQL has worked out."""
