"""The rules' fixes. One is offered only when every use of what it changes is seen to keep its meaning.

A file here is one repair. Those in `changes/` say which uses can bear one kind of change.
"""
