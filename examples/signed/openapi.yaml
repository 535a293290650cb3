openapi: 3.0.3
info: {title: Notes, version: "1"}
servers:
  - url: http://127.0.0.1:8768
paths:
  /notes:
    get:
      operationId: list_notes
      summary: List the notes
      responses:
        "200": {description: The notes}
    post:
      operationId: add_note
      summary: Add a note
      requestBody:
        required: true
        content:
          text/plain:
            schema: {type: string}
      responses:
        "200": {description: The notes}
