from countersign import gate


@gate("stripe")
def refund(charge: str, cents: int) -> str:
    return f"Refunded {cents} cents of {charge}."  # Runs once, and only as approved.


print(refund("ch_1001", 1500))
