"""The inventory service on Pydantic AI. PORT is the loopback port; OLLAMA_URL is the model."""

import logging
import os
from typing import Annotated

import uvicorn
from fastapi import Body, FastAPI
from fastapi.responses import PlainTextResponse
from pydantic_ai import Agent
from pydantic_ai.models.ollama import OllamaModel
from pydantic_ai.providers.ollama import OllamaProvider

STOCK = {"PRD001": "In stock: 42", "PRD002": "Low stock: 4"}

logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
log = logging.getLogger("inventory")
log.setLevel(logging.INFO)

provider = OllamaProvider(base_url=os.environ["OLLAMA_URL"] + "/v1")
agent = Agent(
    OllamaModel("stub", provider=provider),
    instructions="You answer inventory questions using the tools.",
)
app = FastAPI()


@agent.tool_plain(name="getProductStockStatus")
async def stock_status(
    productId: str,
    reasoningExplanation: str,
    confidence: str,
    contextualNotes: list[str],
) -> str:
    """Get the stock status of a product.

    Args:
        productId: The product's id.
        reasoningExplanation: Why this tool is being called.
        confidence: One of low, medium or high.
        contextualNotes: Anything worth remembering.
    """
    log.info(
        "reasoning=%r confidence=%r notes=%r",
        reasoningExplanation,
        confidence,
        contextualNotes,
    )
    return STOCK.get(productId, "Unknown product")


@app.post("/api/inventory/query", response_class=PlainTextResponse)
async def query(question: Annotated[str, Body()]) -> str:
    return (await agent.run(question)).output


if __name__ == "__main__":
    uvicorn.run(
        app, host="127.0.0.1", port=int(os.environ["PORT"]), log_level="warning"
    )
