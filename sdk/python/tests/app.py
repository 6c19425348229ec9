"""What the examples in the manual import."""


class Payments:
    def __init__(self):
        self.made = []

    def refund(self, order, amount):
        self.made.append((order, amount))
        return f"refunded {amount}"


payments = Payments()
