from urllib.parse import quote


def attachment(file_name: str) -> dict[str, str]:
    """The header that saves a response under this name, which may hold any letter."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file_name, safe='')}"}
