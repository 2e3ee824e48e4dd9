# The image of hub-finalizer, to turn the pre-delete hook on.
preDeleteImage: ''
extraObjects: []
