"""Files in, validated data out."""
