openapi: 3.1.0
info:
  title: Billing
  version: "1"
servers:
  - url: http://127.0.0.1:8767
paths:
  /orders:
    get:
      operationId: list_orders
      summary: List orders
      parameters:
        - name: customer
          in: query
          description: Only this customer's.
          schema: {type: string}
      responses:
        "200":
          description: The orders.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/Order"}
  /orders/{id}:
    get:
      operationId: get_order
      summary: Get an order
      parameters:
        - name: id
          in: path
          required: true
          schema: {type: integer}
      responses:
        "200":
          description: The order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
        "404":
          description: There is no such order.
  /refunds:
    get:
      operationId: list_refunds
      summary: List refunds
      responses:
        "200":
          description: The refunds made so far.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/Refund"}
    post:
      operationId: create_refund
      summary: Refund money to a customer
      description: The API does not check that the customer is the order's own.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Refund"}
      responses:
        "201":
          description: The refund.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Refund"}
        "404":
          description: There is no such order.
components:
  schemas:
    Order:
      type: object
      required: [id, customer, total]
      properties:
        id: {type: integer}
        customer: {type: string}
        total: {type: number, description: In dollars.}
    Refund:
      type: object
      required: [order, customer, amount]
      properties:
        order: {type: integer}
        customer: {type: string}
        amount: {type: number, exclusiveMinimum: 0, description: In dollars.}
